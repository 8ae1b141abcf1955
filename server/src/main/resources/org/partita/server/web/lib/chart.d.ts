// What the pages use of Chart.js, which the server serves from its WebJar.
export {};

declare global {
    class Chart {
        static defaults: {font: {family: string}};
        constructor(canvas: HTMLCanvasElement, configuration: object);
        destroy(): void;
    }
}
