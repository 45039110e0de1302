// The build embeds server.json as text, which loads faster than an object literal.
declare module "*/server.json" {
  const text: string;
  export default text;
}
