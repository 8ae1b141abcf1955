// What the pages use of lit-html, which the server serves from its WebJar.
export function html(strings: TemplateStringsArray, ...values: unknown[]): object;
export function render(value: unknown, container: HTMLElement): unknown;
export const nothing: unique symbol;
