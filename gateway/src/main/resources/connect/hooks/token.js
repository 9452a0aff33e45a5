// Prints a CLI's token for its launcher: node token.js CLI.
import { homedir } from "node:os";
import { readJournal } from "../journal.js";

console.log(readJournal({ home: homedir() }).tokens[process.argv[2]] ?? "");
