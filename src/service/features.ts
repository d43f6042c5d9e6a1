import { type Feature, routesOf } from "../base/server/feature.ts";
import { counters } from "../counters/feature.ts";
import { demo } from "../demo/feature.ts";
import { memory } from "../memory/feature.ts";
import { serviceHandlers } from "./handlers.ts";
import { serviceOperations } from "./operations.ts";

const about: Feature = { routes: routesOf(serviceOperations, serviceHandlers) };

export const FEATURES = [counters, memory, demo, about];
