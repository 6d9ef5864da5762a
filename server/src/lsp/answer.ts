import {
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type Connection,
} from "vscode-languageserver";
import { faultOf, messageOf, UserError } from "../core/errors";

type Handler<Params, Result> = (params: Params, token: CancellationToken) => Result | Promise<Result>;

/** Wraps a request that the user made, such as a rename: when it fails, they are told why. */
export function orFail<Params, Result>(connection: Connection, handler: Handler<Params, Result>) {
  return async (params: Params, token: CancellationToken): Promise<Result> => {
    try {
      return await handler(params, token);
    } catch (error) {
      if (error instanceof ResponseError) throw error;
      if (error instanceof UserError) throw new ResponseError(LSPErrorCodes.RequestFailed, withoutLinks(error.message));
      logFault(connection, error);
      throw new ResponseError(ErrorCodes.InternalError, `OpLens failed: ${messageOf(error)}`);
    }
  };
}

/** Wraps a request that the editor makes by itself, such as a hover: when it fails, it is logged and answers nothing. */
export function orNothing<Params, Result>(connection: Connection, handler: Handler<Params, Result>) {
  return async (params: Params, token: CancellationToken): Promise<Result | null> => {
    try {
      return (await handler(params, token)) ?? null;
    } catch (error) {
      if (error instanceof ResponseError) throw error;
      logFault(connection, error);
      return null;
    }
  };
}

export function logFault(connection: Connection, error: unknown): void {
  if (error instanceof UserError) connection.console.warn(error.message);
  else connection.console.error(faultOf(error));
}

/** Stops waiting as soon as the client no longer wants the answer. */
export function unlessCancelled<T>(work: Promise<T>, token: CancellationToken): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = () => reject(new ResponseError(LSPErrorCodes.RequestCancelled, "The request was cancelled."));
    if (token.isCancellationRequested) cancel();
    const listener = token.onCancellationRequested(cancel);
    void work.then(resolve, reject).finally(() => listener.dispose());
  });
}

/** VS Code turns `[text](command:…)` in a message into a link, and a message may quote the user's files. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
