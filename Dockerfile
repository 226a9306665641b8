FROM node:22-bookworm AS build
WORKDIR /opt/compositor
COPY . .
# Installing also builds. Next's image optimiser is never used, and its library is under the LGPL.
RUN npm ci --no-audit --no-fund && npm prune --omit=dev \
    && rm -rf .next/cache node_modules/sharp node_modules/@img

FROM node:22-bookworm-slim
WORKDIR /opt/compositor
COPY --from=build /opt/compositor/package.json ./
COPY --from=build /opt/compositor/node_modules node_modules
COPY --from=build /opt/compositor/public public
COPY --from=build /opt/compositor/.next .next
COPY --from=build /opt/compositor/dist dist
RUN ln -s /opt/compositor/dist/cli.js /usr/local/bin/compositor \
    && install -d -m 1777 /data

ENV COMPOSITOR_DATA_DIR=/data/compositor COMPOSITOR_HOST=0.0.0.0 COMPOSITOR_LOG_FORMAT=json
USER node
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=1m CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.COMPOSITOR_PORT ?? 3000}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["compositor"]
