/** All facts and findings of a workspace as plain data, for comparing two ways of reading the same files. */
export function everythingIn(workspace) {
  const { registry, frameworks } = workspace;
  const facts = frameworks
    .flatMap(({ topics, uses }) => [...topics, ...(uses ? [uses.topic] : [])])
    .flatMap((topic) =>
      registry
        .keys(topic)
        .flatMap((key) =>
          registry.getAnywhere(topic, key).map((fact) => `${topic.name} ${key} ${JSON.stringify(fact)}`),
        ),
    );
  return { facts, findings: workspace.findings().map((finding) => JSON.stringify(finding)) };
}
