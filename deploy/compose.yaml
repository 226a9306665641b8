# A whole cluster on one machine: three NATS servers, two replicas and a collector.
#   AGENTS=/srv/agents COMPOSITOR_CLUSTER_SECRET=... docker compose -f deploy/compose.yaml up --build
# NATS has no login here and is not published. Give it both before other hosts' collectors join.

x-nats: &nats
  image: nats:2.10-alpine
  restart: unless-stopped

x-compositor: &compositor
  build: ..
  restart: unless-stopped
  init: true
  depends_on: [nats-1, nats-2, nats-3]

x-bus: &bus
  COMPOSITOR_NATS: nats://nats-1:4222,nats://nats-2:4222,nats://nats-3:4222
  COMPOSITOR_TIMEZONE: ${COMPOSITOR_TIMEZONE:-UTC}

x-replica: &replica
  <<: *compositor
  environment:
    <<: *bus
    COMPOSITOR_CLUSTER_SECRET: ${COMPOSITOR_CLUSTER_SECRET:?Set it to a long random text}

services:
  nats-1:
    <<: *nats
    command: --name nats-1 --config /etc/nats/cluster.conf
    volumes: ["nats-1:/data", "./nats.conf:/etc/nats/cluster.conf:ro"]
  nats-2:
    <<: *nats
    command: --name nats-2 --config /etc/nats/cluster.conf
    volumes: ["nats-2:/data", "./nats.conf:/etc/nats/cluster.conf:ro"]
  nats-3:
    <<: *nats
    command: --name nats-3 --config /etc/nats/cluster.conf
    volumes: ["nats-3:/data", "./nats.conf:/etc/nats/cluster.conf:ro"]

  replica-1:
    <<: *replica
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["replica-1:/data"]
  replica-2:
    <<: *replica
    ports: ["127.0.0.1:3001:3000"]
    volumes: ["replica-2:/data"]

  collector:
    <<: *compositor
    command: collect /agents --name main --run-dir /run/agents
    environment: *bus
    # The agents' own user, so that they can read and remove what it writes.
    user: ${AGENTS_USER:-1000:1000}
    healthcheck:
      disable: true
    volumes:
      - collector:/data
      - ${AGENTS:?Set it to a folder of agents}:/agents
      - ${AGENTS_RUN_DIR:-/tmp}:/run/agents

volumes:
  nats-1:
  nats-2:
  nats-3:
  replica-1:
  replica-2:
  collector:
