// The module that Trunk generates from src/bin/app.
export default function init(): Promise<unknown>;
