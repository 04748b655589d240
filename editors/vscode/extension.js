// Starts `ludc lsp`, which does all the work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = vscode.workspace.getConfiguration("ludc").get("path");
  client = new LanguageClient("ludc", "ludc", { command, args: ["lsp"] }, { documentSelector: [{ language: "lud" }] });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage("Cannot start ludc. Install it, or give its place in the setting ludc.path.");
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
