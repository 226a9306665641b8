import { EventEmitter, once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { journalFileIn } from "@/server/journal/file";
import { openJournal } from "@/server/journal/journal";
import { signerOf } from "@/server/journal/signature";
import { natsForTest } from "@/testing/cluster";
import { NATS_SERVER } from "@/testing/nats";
import { scratchFolder } from "@/testing/watching";
import { connectNats } from "./connect";
import { shareEntries } from "./shared-entries";
import { JOURNAL, renewIdentity } from "./streams";

const removal = (id: string) => ({ action: "pin.removed", id, name: id }) as const;

test.skipIf(!NATS_SERVER).for(["arrives", "is lost"])(
  "an entry is recorded once if the stream is read anew before its confirmation %s",
  async (confirmation) => {
    const bus = await connectNats((await natsForTest()).bus, { name: "test", patienceMs: 0 });
    onTestFinished(() => bus.nats.close());
    const newJournal = () => openJournal(journalFileIn(scratchFolder()));
    const [own, other] = [newJournal(), newJournal()];
    const join = (mirror = own) => shareEntries(bus, mirror, signerOf(own), () => undefined);
    const entries = await join();
    await entries.append("ana", removal("a"));

    // The replica goes back to the stream's start, and gets neither a consumer nor a single message.
    const steps = new EventEmitter();
    function holdBack(step: string): Promise<never> {
      steps.emit(step);
      return new Promise(() => undefined);
    }
    vi.spyOn(bus.js.consumers, "get").mockImplementationOnce(() => holdBack("rewound"));
    const publish = bus.js.publish.bind(bus.js);
    vi.spyOn(bus.js, "publish").mockImplementationOnce(async (...given) => {
      const rewound = once(steps, "rewound");
      await renewIdentity(bus, JOURNAL);
      for await (const { name } of bus.manager.consumers.list(JOURNAL.name))
        await bus.manager.consumers.delete(JOURNAL.name, name);
      await rewound;
      vi.spyOn(bus.manager.direct, "getMessage").mockImplementationOnce(() => holdBack("fetch"));
      await once(steps, "fetch");
      const ack = await publish(...given);
      return confirmation === "arrives" ? ack : Promise.reject(new Error("timeout"));
    });
    await entries.append("ana", removal("b"));

    await join(other);
    expect([...own.links()]).toHaveLength(2);
    expect([...other.links()]).toEqual([...own.links()]);
  },
);
