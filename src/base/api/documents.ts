import * as z from "zod";
import { NoInput } from "./common.ts";
import { operation } from "./operation.ts";

export const documentOperations = {
  openapi: operation({
    method: "GET",
    path: "/openapi.json",
    summary: "Describe every route in OpenAPI 3.1",
    access: "public",
    input: NoInput,
    output: z.record(z.string(), z.unknown()),
    example: {},
  }),
  llms: operation({
    method: "GET",
    path: "/llms.txt",
    summary: "Point a language model to the documents written for it",
    access: "public",
    input: NoInput,
    output: z.string(),
    replyType: "text/plain",
    example: {},
  }),
};
