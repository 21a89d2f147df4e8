import type { Model, ModelChoice } from "../../api";
import { dollars, size } from "../../ui/words";

export const providers = [
  { value: "ollama", name: "Ollama", about: "Free, for models on this computer.", usual: "Ollama’s usual address" },
  { value: "openai", name: "OpenAI or compatible", about: "Pages are sent to it.", usual: "OpenAI itself" },
  { value: "anthropic", name: "Anthropic", about: "Claude. Pages are sent to it.", usual: "Anthropic itself" },
  { value: "gemini", name: "Google", about: "Gemini. Pages are sent to it.", usual: "Google itself" },
];

/** Ollama spells one model both with and without ":latest". */
export const specOf = ({ provider, name }: Pick<ModelChoice, "provider" | "name">) =>
  `${provider}:${provider === "ollama" ? name.trim().replace(/:latest$/, "") : name.trim()}`;

export const whereItRuns = ({ remote }: Model) => (remote ? `Sends pages to ${remote}` : "On this computer");

export function abilities(model: Model): string {
  const facts = [
    model.vision ? "Can be shown pictures" : "Reads text only",
    model.thinking && "Can reason",
    !model.remote && model.size > 0 && size(model.size),
    model.price && model.price.input > 0 && `${dollars(model.price.input)} for a million tokens read`,
  ];
  return facts.filter(Boolean).join(" · ");
}
