import "./jitless.ts";
import { render } from "preact";
import { createClient } from "../client/index.ts";

const { service } = await createClient({ url: location.origin }).health({});
render(<h1>{service}</h1>, document.getElementById("app") as HTMLElement);
