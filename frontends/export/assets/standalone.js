// Gives the page the ludc and the game that are in this file, in place of a server.
import { carrier } from "../../page/assets/connection.js";
import { byId } from "../../page/assets/dom.js";
import { addButtons } from "./buttons.js";
import { Engine } from "./engine.js";
import { Memory } from "./memory.js";

/** @typedef {{id: string, name: string, text: string}} Carried */

/** @param {string} id @returns {any} */
const carried = (id) => JSON.parse(byId(id, HTMLScriptElement).text);

/** @returns {Promise<WebAssembly.Module>} */
async function unpack() {
  const characters = atob(carried("carried-module"));
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return WebAssembly.compile(await new Response(inflated).arrayBuffer());
}

/** @type {Carried[]} */
const games = carried("carried-games");
const game = games.find(({ name }) => `#${name}` === location.hash) ?? games[0];
const memory = new Memory(game.id);
addButtons(games, game, memory);
byId("standing", HTMLElement).textContent = "Starting…";
byId("analyse", HTMLButtonElement).disabled = byId("analysis-seconds", HTMLSelectElement).disabled = true;
byId("analysis-about", HTMLElement).textContent = "Analysis cannot run in an exported file. Save the file, and give it to “ludc analyze” or “ludc serve”.";

const script = URL.createObjectURL(new Blob([carried("carried-scripts")["export/assets/worker.js"]], { type: "text/javascript" }));
const engine = unpack().then((module) => new Engine({ script, module }, game, memory));
/** @param {unknown} error @returns {string} */
const refusal = (error) => JSON.stringify({ error: `This browser cannot run ludc, which needs WebAssembly and workers: ${error}` });
carrier.isExported = true;
carrier.post = async (run, body) => new Response(await engine.then((started) => started.ask(run, body), refusal));
