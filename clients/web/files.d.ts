// The files other than scripts that a module may import.

declare module "*.css";

declare module "*.svg" {
  /** The picture, as a `data:` address. */
  const address: string;
  export default address;
}
