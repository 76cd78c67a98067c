// The program of the thread that `startSurvey` starts.
import { parentPort, workerData } from "node:worker_threads";
import { surveyParts, type Parts } from "./survey.js";

parentPort?.postMessage(surveyParts(workerData as Parts));
