// What the pages use of Chart.js, which the server serves from its WebJar.
export {};

declare global {
    class Chart {
        constructor(canvas: HTMLCanvasElement, configuration: object);
        destroy(): void;
    }
}
