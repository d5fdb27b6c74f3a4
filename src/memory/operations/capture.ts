export const captureTools = {};
export const captureOperations = {};
