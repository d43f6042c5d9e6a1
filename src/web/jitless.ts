// Imported before any schema. Otherwise zod tries `new Function`, which the page's content
// security policy refuses and reports.
import * as z from "zod";

z.config({ jitless: true });
