# Hitherto on Neo4j Community. See docs/deployment.md.
name: hitherto

services:
  hitherto:
    build: .
    restart: unless-stopped
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      HITHERTO_STORE: bolt://neo4j:7687
      HITHERTO_NEO4J_PASSWORD: ${HITHERTO_NEO4J_PASSWORD:?make one with openssl rand -hex 24}
      HITHERTO_ADMIN_TOKEN: ${HITHERTO_ADMIN_TOKEN:?make one with openssl rand -hex 24}
      # Passed on when they are set.
      HITHERTO_ALLOWED_HOSTS:
      HITHERTO_TIMEZONE:
    ports:
      - ${HITHERTO_PUBLISH:-127.0.0.1:7411}:7411
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    stop_grace_period: 1m
    environment:
      NEO4J_AUTH: neo4j/${HITHERTO_NEO4J_PASSWORD:?make one with openssl rand -hex 24}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: 1g
      NEO4J_server_memory_pagecache_size: 512m
    # Whoever reaches Neo4j reads every dataset, so Bolt and the browser stay on loopback.
    ports:
      - 127.0.0.1:7687:7687
      - 127.0.0.1:7474:7474
    volumes:
      - graph:/data
    healthcheck:
      test: ["CMD-SHELL", 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell "RETURN 1"']
      interval: 15s
      timeout: 15s
      retries: 5
      start_period: 2m

volumes:
  graph:
