// npm run test:rust -- [NAME…]
import { runRustTests } from "./tests.ts";

runRustTests(process.argv.slice(2));
