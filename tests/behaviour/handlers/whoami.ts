import type { Handler } from "../generated/types/whoami.js";

export const handler: Handler = async (_args, { caller }) => {
  if (!caller) return "nobody";
  const { subject, clientId, scopes, claims } = caller;
  return JSON.stringify([subject, clientId, scopes, claims.team]);
};
