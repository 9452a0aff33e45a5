# From the repository's root: docker build -f gateway/Dockerfile -t memgate:0.1.0 .

FROM --platform=$BUILDPLATFORM node:22-bookworm-slim AS node

# The jar is the same for every processor, so it is built on the builder's own.
FROM --platform=$BUILDPLATFORM maven:3.9-eclipse-temurin-17 AS build
COPY --from=node /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 --mount=type=cache,target=/root/.npm \
    mvn --batch-mode --no-transfer-progress package -Dmaven.test.skip -DskipTests

# Not Alpine, because the embedded database needs glibc.
FROM eclipse-temurin:17-jre-noble
LABEL org.opencontainers.image.title="Memgate" \
      org.opencontainers.image.licenses="Apache-2.0"

# The embedded database needs a user with a name, and an init to reap its server, which detaches from the JVM.
RUN apt-get update \
    && apt-get install -y --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 memgate \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/memgate --shell /usr/sbin/nologin memgate \
    && install -d -o 10001 -g 10001 -m 700 /var/lib/memgate

WORKDIR /app
COPY --from=build --chmod=644 /source/gateway/target/memgate.jar memgate.jar

USER 10001:10001
ENV SERVER_ADDRESS=0.0.0.0 MEMGATE_HOME=/var/lib/memgate
EXPOSE 8080

# Bash opens the socket itself, so the check needs neither an HTTP client nor a second JVM.
HEALTHCHECK --interval=10s --timeout=5s --start-period=120s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/${SERVER_PORT:-8080} && printf 'GET /v3/health HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ \"$status\" = 200 ]"]

# Half of the memory limit is left for network buffers, the embedded database and commands run beside the gateway.
# In a small container the JVM would choose the serial collector, whose pauses come out of recalls' deadlines.
# The flags after that one save memory and needless collections. docs/performance.md explains each.
ENTRYPOINT ["tini", "--", "java", "-XX:MaxRAMPercentage=50", "-XX:+ExitOnOutOfMemoryError", "-XX:+UseG1GC", \
    "-XX:GCTimeRatio=4", "-XX:MinHeapFreeRatio=20", "-XX:TrimNativeHeapInterval=5000", \
    "-XX:-G1UseAdaptiveIHOP", "-XX:+UseTransparentHugePages", \
    "-jar", "/app/memgate.jar"]
