// The build puts this in place of the SDK's platform shims, whose default validator takes a
// tenth of the start-up time to load. Only elicitation would use it; see validation.ts for tools.

export { default as process } from "node:process";

export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error(
      "This server leaves out the SDK's default schema validator.",
    );
  }
}
