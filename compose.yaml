# poly --serve with PostgreSQL and a Docker engine of its own. docs/hosting.md
# lists what to put in .env beside this file.
name: polycode

services:
  poly:
    build: .
    image: polycode
    user: "${POLY_UID:-1000}:${POLY_GID:-1000}"
    env_file: .env # tokens and provider keys
    environment:
      POLYCODE_DATABASE_URL: postgres://poly:${POSTGRES_PASSWORD:?set it in .env}@db/poly
      DOCKER_HOST: unix:///run/engine/docker.sock
    ports: ["127.0.0.1:8787:8787"]
    volumes:
      - &project ${POLY_PROJECT:?set it in .env to the project's absolute path}:/project
      - &config ${POLY_CONFIG:?set it in .env to the folder that holds config.json}:/etc/poly/polycode:ro
      - home:/home/poly
      - socket:/run/engine
    networks: [default, database]
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 6m # a turn may take 5
    restart: unless-stopped
    depends_on:
      db: {condition: service_healthy}
      engine: {condition: service_healthy}

  # Runs the sandboxes. It listens on no port, and cannot reach the database.
  engine:
    image: docker:28-dind
    privileged: true
    command: [dockerd, "--host=unix:///run/engine/docker.sock", "--group=${POLY_GID:-1000}"]
    volumes:
      # It finds a sandbox's mounts by poly's paths.
      - *project
      - *config # hooks' scripts
      - home:/home/poly # worktrees and installed MCP servers
      - socket:/run/engine
      - engine:/var/lib/docker
    networks: [sandboxes]
    restart: unless-stopped
    healthcheck:
      test: [CMD, docker, "--host=unix:///run/engine/docker.sock", version]
      interval: 5s
      retries: 24

  db:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: poly
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [database]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=poly]
      interval: 5s
      retries: 24

networks:
  database: {internal: true}
  sandboxes:

volumes:
  database:
  engine:
  home:
  socket:
