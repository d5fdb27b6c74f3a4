FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY . .
# The build installs the dependencies. On this Node, none of them needs a compiler or an install script.
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/migrations migrations
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/hitherto && install -d -o node -g node -m 700 /data
# /data is the embedded store, which is used when HITHERTO_STORE is not set.
ENV NODE_ENV=production HITHERTO_DATA=/data
USER node
EXPOSE 7411
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.HITHERTO_PORT ?? 7411}/healthz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["hitherto"]
CMD ["serve", "--host", "0.0.0.0"]
