import { text } from "node:stream/consumers";
import { causeOf } from "@/server/failure";
import { DatabaseWrite } from "@/server/journal/delivery";
import { writeToDatabase } from "./database-write";

try {
  const write = DatabaseWrite.parse(JSON.parse(await text(process.stdin)));
  process.stdout.write(writeToDatabase(process.argv[2] ?? "", write));
} catch (error) {
  process.stdout.write(causeOf(error));
  process.exitCode = 1;
}
