import type { AttentionItem } from "@/lib/live/summary";
import type { Webhook } from "@/server/commands/delivery/webhook";

/** Slack reads these three as markup, and `<!channel>` would page everyone. */
function forSlack(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export function alertBody(shape: Webhook["shape"], item: AttentionItem, at: string): string {
  const { id: incident, severity, title, detail, agent, deadline, target } = item;
  if (shape === "json") {
    return JSON.stringify({
      type: "alert",
      incident,
      at,
      severity,
      title,
      detail,
      agent,
      deadline,
      record: target,
    });
  }
  const plain = (text: string, most: number): object => ({
    type: "plain_text",
    text: text.slice(0, most),
  });
  return JSON.stringify({
    text: forSlack(`Red alert: ${title}`),
    mrkdwn: false,
    blocks: [
      { type: "header", text: plain(title, 150) },
      {
        type: "section",
        text: plain(deadline ? `${detail} Deadline: ${deadline}.` : detail, 3000),
      },
    ],
  });
}
