import type { CompanionSettings } from "@/lib/model/companions";
import { reading } from "@/server/api/http/route";

export const GET = reading(({ engine: { settings } }): CompanionSettings => ({
  tokensPerCall: settings.tokensPerCall,
  psqConnected: settings.psqUrl !== null,
}));
