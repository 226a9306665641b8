export interface ReadyMade {
  name: string;
  /** Whether the query reads an agent's own tables or the views of the whole mesh. */
  over: "agent" | "mesh";
  sql: string;
}

/** Each query works with empty parameters, and sorts fully, so that its result is repeatable. */
export const READY_MADE: ReadyMade[] = [
  {
    name: "Messages by task state",
    over: "agent",
    sql: `SELECT task_state, count(*) AS messages, sum(processed = 0) AS unprocessed
FROM transport_messages
GROUP BY task_state
ORDER BY messages DESC, task_state`,
  },
  {
    name: "One thread in turn order",
    over: "agent",
    sql: `-- Without :thread, the longest one.
SELECT turn, from_agent, to_agent, message_type, subject, timestamp
FROM transport_messages
WHERE thread_id = coalesce(:thread, (
  SELECT thread_id FROM transport_messages WHERE thread_id IS NOT NULL
  GROUP BY thread_id ORDER BY count(*) DESC, thread_id LIMIT 1))
ORDER BY turn, timestamp, id`,
  },
  {
    name: "Decisions by date",
    over: "agent",
    sql: `SELECT decided_date, decision_key, decision_text
FROM decision_chain
ORDER BY decided_date DESC, decision_key`,
  },
  {
    name: "Decisions under a PSH facet",
    over: "agent",
    sql: `-- Without :facet, every subject heading.
SELECT f.facet_value, d.decision_key, d.decided_date
FROM decision_chain d
JOIN universal_facets f ON f.entity_type = 'decision_chain' AND f.entity_id = d.id
WHERE f.facet_type = 'psh' AND f.facet_value = coalesce(:facet, f.facet_value)
ORDER BY f.facet_value, d.decided_date, d.decision_key`,
  },
  {
    name: "Lesson patterns seen three times or more",
    over: "agent",
    sql: `SELECT pattern_type, count(*) AS lessons
FROM lessons
WHERE pattern_type IS NOT NULL
GROUP BY pattern_type
HAVING count(*) >= 3
ORDER BY lessons DESC, pattern_type`,
  },
  {
    name: "A recursive decision chain",
    over: "agent",
    sql: `-- From :decision, or the latest that has a parent. It follows the column,
-- and keys that are spelled out in full after "Derives from".
WITH RECURSIVE link (child, parent) AS (
  SELECT c.id, p.id FROM decision_chain c JOIN decision_chain p ON p.id <> c.id
  WHERE p.id = c.derives_from OR (instr(p.decision_key, '-') AND c.decision_text
    LIKE '%derives from%' || replace(p.decision_key, '-', '_') || '%')
), chain (id, depth) AS (
  SELECT id, 0 FROM decision_chain
  WHERE decision_key = :decision OR (:decision IS NULL AND id = (SELECT max(child) FROM link))
  UNION
  SELECT parent, depth + 1 FROM chain JOIN link ON child = chain.id WHERE depth < 20
)
SELECT min(depth) AS depth, decision_key, decided_date
FROM chain JOIN decision_chain USING (id)
GROUP BY id
ORDER BY 1, decision_key`,
  },
  {
    name: "Messages by sender",
    over: "mesh",
    sql: `SELECT from_agent, count(*) AS messages
FROM messages
GROUP BY from_agent
ORDER BY messages DESC, from_agent`,
  },
  {
    name: "Claims and their verification",
    over: "mesh",
    sql: `SELECT agent, count(*) AS claims, sum(verified) AS verified
FROM claims
GROUP BY agent
ORDER BY claims DESC, agent`,
  },
  {
    name: "Decisions with most children",
    over: "mesh",
    sql: `SELECT parent, count(*) AS children
FROM lineage
GROUP BY parent_id
ORDER BY children DESC, parent`,
  },
];
