/** SQL that adds messages numbered `from` to `to`, with a claim and a flag for each. */
export function messagesSql(from: number, to: number): string {
  const each = `WITH RECURSIVE each (n) AS (SELECT ${from} UNION SELECT n + 1 FROM each WHERE n < ${to})`;
  return `
    ${each} INSERT INTO transport_messages (session_name, filename, from_agent, to_agent, timestamp, subject, processed)
      SELECT 'survey-' || (n / 20), n || '.json', 'heron', 'ibis', datetime('2026-05-04', n || ' minutes'),
        'Sounding ' || n, n % 3 > 0 FROM each;
    ${each} INSERT INTO claims (transport_msg, claim_id, claim_text, confidence)
      SELECT id, 'c1', 'Depth ' || n, 0.9 FROM each JOIN transport_messages ON filename = n || '.json';
    ${each} INSERT INTO epistemic_flags (source, flag_text) SELECT n || '.json', 'Unchecked ' || n FROM each;`;
}
