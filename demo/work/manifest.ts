import { existsSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { type Folder, sessionFile } from "@/demo/folder/folder";
import type { Session } from "@/demo/story/line";
import { isoDate } from "@/demo/time";

const Manifest = z.looseObject({});

export function ensureManifest(folder: Folder, session: Session, now: number): void {
  const file = sessionFile(session.name, "MANIFEST.json");
  if (existsSync(path.join(folder.dir, file))) return;
  folder.writeJson(file, {
    schema: "manifest/v1",
    session_id: session.name,
    created: isoDate(now),
    status: session.status ?? "open",
    purpose: session.purpose,
  });
}

export function closeSession(folder: Folder, session: string): void {
  const file = sessionFile(session, "MANIFEST.json");
  const manifest = Manifest.safeParse(folder.readJson(file)).data;
  if (manifest) folder.writeJson(file, { ...manifest, status: "closed" });
}
