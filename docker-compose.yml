# Memgate on one host. docs/install.md says what to put in .env.
name: memgate

x-hardened: &hardened
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

services:
  gateway:
    <<: *hardened
    image: memgate:0.1.0
    # Never a stranger's image of the same name.
    pull_policy: never
    build:
      context: .
      dockerfile: gateway/Dockerfile
    environment:
      MEMGATE_SECRET: ${MEMGATE_SECRET:?put the output of "openssl rand -hex 32" in .env, and back it up}
      MEMGATE_DATABASE_URL: postgresql://memgate:${POSTGRES_PASSWORD:?put the output of "openssl rand -hex 32" in .env}@postgres:5432/memgate
      MEMGATE_REDIS_URL: redis://:${VALKEY_PASSWORD:?put the output of "openssl rand -hex 32" in .env}@valkey:6379
      MEMGATE_PUBLIC_URL: ${MEMGATE_PUBLIC_URL:-http://localhost:${GATEWAY_PORT:-8080}}
      MEMGATE_TEAMS_FILE: ${MEMGATE_TEAMS_FILE:+/etc/memgate/teams.yaml}
      MEMGATE_PREVIOUS_SECRET:
      MEMGATE_ADMIN_TOKEN:
      MEMGATE_METRICS_TOKEN:
      MEMGATE_UPSTREAM_URL:
      MEMGATE_UPSTREAM_KEY:
      MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE:
      MEMGATE_OIDC_ISSUER:
      MEMGATE_OIDC_CLIENT_ID:
      MEMGATE_OIDC_CLIENT_SECRET:
      MEMGATE_SCIM_TOKEN:
      MEMGATE_CI_GITHUB_ISSUER:
      MEMGATE_CI_GITLAB_ISSUER:
      MEMGATE_OAUTH_REDIRECTS:
      MEMGATE_TRUSTED_PROXIES:
      MEMGATE_LOG_FORMAT:
      # Netty would take keycloak.localhost for this container's own loopback, without asking Compose's DNS.
      JAVA_TOOL_OPTIONS: -Dio.netty.resolver.dns.resolveLocalhostWithoutDns=false
    ports:
      - ${GATEWAY_ADDRESS:-127.0.0.1}:${GATEWAY_PORT:-8080}:8080
    volumes:
      - type: bind
        source: ${MEMGATE_TEAMS_FILE:-/dev/null}
        target: /etc/memgate/teams.yaml
        read_only: true
        bind:
          create_host_path: false
    read_only: true
    # Netty unpacks its native transport here, and loads it.
    tmpfs: ["/tmp:exec,size=64m"]
    mem_limit: 2g
    stop_grace_period: 60s
    networks: [default, data]
    depends_on:
      postgres:
        condition: service_healthy
      valkey:
        condition: service_healthy

  postgres:
    <<: *hardened
    image: postgres:18
    user: postgres
    # The details of an error can quote a memory.
    command: [postgres, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256
    configs:
      - source: postgres-role
        target: /docker-entrypoint-initdb.d/memgate.sql
    volumes: ["postgres:/var/lib/postgresql"]
    shm_size: 256m
    stop_grace_period: 60s
    networks: [data]
    healthcheck:
      # Over TCP, which the temporary server of the first start does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 5s
      start_period: 60s

  valkey:
    <<: *hardened
    image: valkey/valkey:9
    user: valkey
    # It holds only counters, so nothing is saved. Settings on standard input stay out of the process list.
    command:
      - sh
      - -c
      - |
        exec valkey-server - <<END
        requirepass $$REDISCLI_AUTH
        save ""
        END
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD:-}
    read_only: true
    networks: [data]
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 5s

  # Compose would demand a required variable even with its profile off, so these services check their own as they start.

  keycloak:
    <<: *hardened
    profiles: [keycloak]
    image: keycloak/keycloak:26.7.3
    entrypoint:
      - sh
      - -c
      - |
        : "$${KC_BOOTSTRAP_ADMIN_PASSWORD:?set KEYCLOAK_ADMIN_PASSWORD in .env}" "$${MEMGATE_OIDC_CLIENT_SECRET:?set it in .env}"
        exec /opt/keycloak/bin/kc.sh start-dev --import-realm
    environment:
      # One address for both: browsers take *.localhost for loopback, and the gateway finds the alias below.
      KC_HOSTNAME: http://keycloak.localhost:8081
      KC_HTTP_HOST: 0.0.0.0
      KC_HTTP_PORT: "8081"
      KC_BOOTSTRAP_ADMIN_USERNAME: admin
      KC_BOOTSTRAP_ADMIN_PASSWORD: ${KEYCLOAK_ADMIN_PASSWORD:-}
      MEMGATE_OIDC_CLIENT_SECRET:
      MEMGATE_PUBLIC_URL: ${MEMGATE_PUBLIC_URL:-http://localhost:${GATEWAY_PORT:-8080}}
    configs:
      - source: keycloak-realm
        target: /opt/keycloak/data/import/memgate-realm.json
    volumes: ["keycloak:/opt/keycloak/data"]
    ports: ["127.0.0.1:8081:8081"]
    networks:
      default:
        aliases: [keycloak.localhost]

  prometheus:
    <<: *hardened
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    entrypoint:
      - sh
      - -ec
      - |
        echo "$${MEMGATE_METRICS_TOKEN:?set it in .env}" >/tmp/metrics-token
        exec prometheus --config.file=/etc/prometheus/memgate.yaml --storage.tsdb.path=/prometheus
    environment:
      MEMGATE_METRICS_TOKEN:
    configs:
      - source: prometheus
        target: /etc/prometheus/memgate.yaml
    volumes:
      - ./helm/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    tmpfs: [/tmp]
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    <<: *hardened
    profiles: [monitoring]
    image: grafana/grafana:12.3.0
    entrypoint:
      - sh
      - -c
      - |
        : "$${GF_SECURITY_ADMIN_PASSWORD:?set GRAFANA_ADMIN_PASSWORD in .env}"
        exec /run.sh
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_ADMIN_PASSWORD:-}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/memgate.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    configs:
      - source: grafana-source
        target: /etc/grafana/provisioning/datasources/memgate.yaml
      - source: grafana-dashboards
        target: /etc/grafana/provisioning/dashboards/memgate.yaml
    volumes:
      - ./helm/files/dashboard.json:/etc/grafana/dashboards/memgate.json:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]

networks:
  data:
    internal: true

volumes:
  postgres:
  keycloak:
  prometheus:
  grafana:

configs:
  postgres-role:
    content: |
      -- The gateway is no superuser, and the superuser can connect only from inside this container.
      \getenv password POSTGRES_PASSWORD
      CREATE ROLE memgate LOGIN PASSWORD :'password';
      CREATE DATABASE memgate OWNER memgate;
      ALTER ROLE postgres PASSWORD NULL;

  # Keycloak fills in the two variables itself.
  keycloak-realm:
    content: |
      {
        "realm": "memgate",
        "enabled": true,
        "clients": [{
          "clientId": "memgate",
          "secret": "$${MEMGATE_OIDC_CLIENT_SECRET}",
          "redirectUris": ["$${MEMGATE_PUBLIC_URL}/login/oauth2/code/oidc"],
          "attributes": {"pkce.code.challenge.method": "S256"},
          "protocolMappers": [{
            "name": "groups",
            "protocol": "openid-connect",
            "protocolMapper": "oidc-group-membership-mapper",
            "config": {"claim.name": "groups", "full.path": "false", "id.token.claim": "true"}
          }]
        }]
      }

  prometheus:
    content: |
      global:
        scrape_interval: 15s
        evaluation_interval: 15s
      rule_files: [alerts.yaml]
      scrape_configs:
        - job_name: memgate
          authorization:
            credentials_file: /tmp/metrics-token
          static_configs:
            - targets: ["gateway:8080"]

  grafana-source:
    content: |
      apiVersion: 1
      datasources:
        - {name: Prometheus, type: prometheus, access: proxy, url: "http://prometheus:9090", isDefault: true}

  grafana-dashboards:
    content: |
      apiVersion: 1
      providers:
        - {name: memgate, type: file, options: {path: /etc/grafana/dashboards}}
