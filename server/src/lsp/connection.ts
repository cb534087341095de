/** After `shutdown`, the protocol allows only `exit`. */
import { ErrorCodes, Message, ResponseError, type Connection } from "vscode-languageserver";
import { createConnection } from "vscode-languageserver/node";

const REFUSED = "pinvar/refused";

/** The transport comes from the command line, such as `--stdio`. */
export function connect(): Connection {
  let isShutDown = false;
  const connection = createConnection({
    messageStrategy: {
      handleMessage(message, next) {
        if (Message.isRequest(message)) {
          if (isShutDown) return next({ ...message, method: REFUSED } as Message);
          isShutDown = message.method === "shutdown";
        }
        if (isShutDown && Message.isNotification(message) && message.method !== "exit") return;
        return next(message);
      },
    },
  });
  connection.onRequest(
    REFUSED,
    () => new ResponseError(ErrorCodes.InvalidRequest, "The server has been shut down."),
  );
  return connection;
}
