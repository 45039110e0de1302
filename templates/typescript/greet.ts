import type { Handler } from "../generated/types/greet.js";

export const handler: Handler = async ({ name, language }) => {
  const greeting = { en: "Hello", es: "Hola", pl: "Cześć" }[language];
  return `${greeting}, ${name}!`;
};
