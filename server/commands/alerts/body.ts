import type { AttentionItem } from "@/lib/live/summary";
import { cutTo } from "@/lib/text/cut";
import { isoTime } from "@/lib/time/moment";
import { targetOf, type Webhook, type Webhooks } from "@/server/commands/delivery/webhook";
import type { Delivery } from "@/server/journal/delivery";

interface Alert extends AttentionItem {
  type: "alert" | "cleared";
  at: string;
  url: string | null;
}

/** Slack reads these three as markup, and `<!channel>` would page everyone. */
function forSlack(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function bodyOf(shape: Webhook["shape"], alert: Alert): object {
  const { type, id: incident, at, severity, title, detail, agent, deadline, target, url } = alert;
  if (shape === "json")
    return { type, incident, at, severity, title, detail, agent, deadline, record: target, url };
  const plain = (text: string, most: number): object => ({
    type: "plain_text",
    text: cutTo(text, most),
  });
  return {
    text: forSlack(type === "alert" ? `Red alert: ${title}` : title),
    mrkdwn: false,
    blocks: [
      { type: "header", text: plain(title, 150) },
      {
        type: "section",
        text: plain(deadline ? `${detail} Deadline: ${deadline}.` : detail || title, 3000),
      },
      // Slack shows a warning beside a button whose click no server acknowledges.
      ...(url ? [{ type: "section", text: { type: "mrkdwn", text: `<${url}|Open>` } }] : []),
    ],
  };
}

/** A post to each webhook, with a link to the record that it is about. */
export function alertDeliveries(
  webhooks: Webhooks,
  type: Alert["type"],
  item: AttentionItem,
  now: number,
): Delivery[] {
  const origin = webhooks.origin?.();
  const open = new URLSearchParams({ open: `${item.target.kind}:${item.target.id}` });
  const url = origin ? `${origin}/?${open.toString()}` : null;
  return webhooks.targets.map((webhook) => ({
    type: "webhook",
    target: targetOf(webhook),
    host: new URL(webhook.url).host,
    body: JSON.stringify(bodyOf(webhook.shape, { ...item, type, at: isoTime(now), url })),
  }));
}
