declare module "*?embedded" {
  const text: string;
  export default text;
}
