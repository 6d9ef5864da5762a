import type { Fact, Topic } from "../../core/fact";
import type { Finding } from "../../core/finding";
import type { Registry } from "../../core/registry";
import { FRAMEWORKS } from "../../frameworks";
import type { Catalogs } from "../catalogs/catalogs";
import type { ReleaseSet } from "../catalogs/release-sets";
import type { FindingCode } from "../findings/codes";
import { FindingList } from "../findings/findings";
import { RuleRunner } from "../findings/rule-runner";
import type { Settings } from "../settings/settings";
import { FactIndex, type Observing } from "./fact-index";
import type { FileReader } from "./file-reader";
import { Readings } from "./readings";

/** What all views of a workspace share. */
interface ViewHost {
  readonly settings: Settings;
  readonly reader: FileReader;
  readonly catalogs: Catalogs;
  readonly log: (message: string) => void;
}

/** The files as one set of releases sees them: their facts, its catalogs, and what the rules find in those. */
export class ReleaseView {
  readonly index = new FactIndex((topic, key) => this.rules.touch(topic, key));
  readonly registry: Registry;
  readonly readings: Readings;
  readonly rules: RuleRunner;
  readonly findingList: FindingList;

  /** `followers` are the views of the other sets. They read nothing themselves, and take this one's readings. */
  constructor(
    readonly releases: ReleaseSet,
    private readonly host: ViewHost,
    followers: readonly ReleaseView[] = [],
  ) {
    const { settings, reader, log } = host;
    this.registry = this.registryOf(this.index);
    this.findingList = new FindingList(settings, reader.files, this.index);
    this.readings = new Readings(
      reader,
      this.index,
      settings,
      followers.map(({ readings }) => readings),
    );
    this.rules = new RuleRunner(
      FRAMEWORKS.flatMap((framework) => framework.ruleSets),
      {
        registry: (observing) => (reader.followsChanges ? this.registryOf(this.index, observing) : this.registry),
        has: (topic, key) => this.index.has(topic, key),
        log,
      },
    );
  }

  findings(): readonly Finding<FindingCode>[] {
    return this.findingList.of(this.rules.all(), this.readings.limits);
  }

  registryOf(index: FactIndex, observing: () => Observing | undefined = () => undefined): Registry {
    const { settings, catalogs, reader } = this.host;
    return {
      configurations: [...settings.judged.keys()],
      get: <F extends Fact>(topic: Topic<F>, key: string) => index.get(topic, key, "active", observing()) as F[],
      getAnywhere: <F extends Fact>(topic: Topic<F>, key: string) =>
        index.get(topic, key, "anywhere", observing()) as F[],
      keys: (topic, isWanted) => index.keys(topic, isWanted, observing()),
      keysBy: (topic, groupOf, group) => index.keysBy(topic, groupOf, group, observing()),
      catalog: (section) => catalogs.get(section, this.releases),
      releasedCatalog: (section) => this.releases.open(section),
      isOwnSource: (section) => catalogs.isOwnSource(section),
      hasWholeSource: (section) => catalogs.hasWholeSource(section),
      text: (file) => reader.files.textIfSmall(file),
    };
  }
}
