import { QueryClient } from "@tanstack/react-query";
import { requestProblemOf, REQUEST_RETRY_MS } from "./api";

export function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: {
        // The server may be on this machine, so being offline says nothing about reaching it.
        networkMode: "always",
        retry: (_, error) => requestProblemOf(error).isTransient,
        retryDelay: REQUEST_RETRY_MS,
        // The event stream says when an answer is outdated. Nothing listens once its panel is gone,
        // so an unused answer is not cached.
        refetchOnWindowFocus: false,
        gcTime: 0,
        structuralSharing: false,
      },
      mutations: { networkMode: "always" },
    },
  });
}
