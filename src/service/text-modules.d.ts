// The built page, which need not exist yet when the types are checked.
declare module "*.txt" {
  const text: string;
  export default text;
}
