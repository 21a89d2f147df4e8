package llm

import (
	"net/url"
	"regexp"
	"strings"
)

// prices are the standard ones for prompts within each family's window, with the shortest-lived cache. They were
// looked up on 2027-01-04; docs/models.md says where.
var prices = map[string]Price{
	"claude-fable-5":    {10, 50, 1, 12.5},
	"claude-fable-5-1":  {10, 50, 0.25, 12.5},
	"claude-fable-5-2":  {8, 40, 0.2, 10},
	"claude-opus-4-5":   {5, 25, 0.5, 6.25},
	"claude-opus-4-6":   {5, 25, 0.5, 6.25},
	"claude-opus-4-7":   {5, 25, 0.5, 6.25},
	"claude-opus-4-8":   {5, 25, 0.5, 6.25},
	"claude-opus-5":     {5, 25, 0.5, 6.25},
	"claude-opus-5-5":   {4, 20, 0.2, 5},
	"claude-opus-5-6":   {4, 20, 0.2, 5},
	"claude-sonnet-4-6": {3, 15, 0.3, 3.75},
	"claude-sonnet-5":   {2, 10, 0.2, 2.5},
	"claude-sonnet-5-5": {2, 10, 0.1, 2.5},
	"claude-sonnet-5-6": {2, 10, 0.1, 2.5},
	"claude-haiku-4-5":  {1, 5, 0.1, 1.25},
	"claude-haiku-5-5":  {0.1, 0.5, 0.01, 0.125},

	"gpt-4o-mini":   {0.15, 0.6, 0.075, 0.15},
	"gpt-4.1":       {2, 8, 0.5, 2},
	"gpt-4.1-mini":  {0.4, 1.6, 0.1, 0.4},
	"gpt-5.2":       {1.75, 14, 0.175, 1.75},
	"gpt-5.4":       {2.5, 15, 0.25, 2.5},
	"gpt-5.4-mini":  {0.75, 4.5, 0.075, 0.75},
	"gpt-5.4-nano":  {0.2, 1.25, 0.02, 0.2},
	"gpt-5.5":       {5, 30, 0.5, 5},
	"gpt-5.6":       {5, 30, 0.5, 6.25},
	"gpt-5.6-sol":   {5, 30, 0.5, 6.25},
	"gpt-5.6-terra": {2, 12, 0.2, 2.5},
	"gpt-5.6-luna":  {0.2, 1.2, 0.02, 0.25},
	"gpt-6-astra":   {10, 50, 1, 12.5},
	"gpt-6-sol":     {2, 10, 0.2, 2.5},
	"gpt-6-luna":    {0.1, 0.5, 0.01, 0.125},
	"gpt-6.1-sol":   {2, 10, 0.1, 2.5},
	"gpt-6.1-terra": {1, 5, 0.05, 1.25},

	"gemini-3.1-pro-preview": {2, 12, 0.2, 2},
	"gemini-3.1-flash-lite":  {0.25, 1.5, 0.025, 0.25},
	"gemini-3.5-flash":       {1.5, 9, 0.15, 1.5},
	"gemini-3.5-flash-lite":  {0.3, 2.5, 0.03, 0.3},
}

// family is what a maker's models have in common when their names begin alike.
type family struct {
	maker    string
	prefixes []string
	// window stops where the maker begins to charge more for a token, and output is the most that a reply may take.
	window, output int
	thinks, blind  bool
	// forcesTools says that it may be made to call a tool. Claude models that reason by default refuse that.
	forcesTools bool
	// chargesForCache says that OpenAI bills for writing to its cache, and can be told what to write.
	chargesForCache bool
}

// families are tried in order.
var families = []family{
	{maker: Anthropic, prefixes: []string{"claude-haiku-4", "claude-sonnet-4", "claude-opus-4"}, window: 200_000, output: 32_000, thinks: true, forcesTools: true},
	{maker: Anthropic, prefixes: []string{"claude-haiku-5"}, window: 100_000, output: 64_000, thinks: true},
	{maker: Anthropic, prefixes: []string{"claude-3"}, window: 200_000, output: 4096, forcesTools: true},
	{maker: Anthropic, prefixes: []string{"claude-"}, window: 1_000_000, output: 64_000, thinks: true},
	{maker: OpenAI, prefixes: []string{"gpt-4o"}, window: 128_000, output: 16_384},
	{maker: OpenAI, prefixes: []string{"gpt-4.1"}, window: 1_000_000, output: 32_768},
	{maker: OpenAI, prefixes: []string{"o3-mini"}, window: 200_000, output: 100_000, thinks: true, blind: true},
	{maker: OpenAI, prefixes: []string{"o1", "o3", "o4-"}, window: 200_000, output: 100_000, thinks: true},
	{maker: OpenAI, prefixes: []string{"gpt-5.6", "gpt-6"}, window: 272_000, output: 128_000, thinks: true, chargesForCache: true},
	{maker: OpenAI, prefixes: []string{"gpt-5"}, window: 272_000, output: 128_000, thinks: true},
	{maker: Gemini, prefixes: []string{"gemini-2.5-pro", "gemini-3.1-pro", "gemini-pro"}, window: 200_000, output: 65_536, thinks: true},
	{maker: Gemini, prefixes: []string{"gemini-2.5", "gemini-3", "gemini-4", "gemini-flash"}, window: 1_048_576, output: 65_536, thinks: true},
}

// familyOf returns the zero family for a name that it does not know.
func familyOf(name string) family {
	for _, f := range families {
		for _, prefix := range f.prefixes {
			if strings.HasPrefix(name, prefix) {
				return f
			}
		}
	}
	return family{}
}

// thinkingRoom is added to a reply's limit, which hidden reasoning also counts against.
const thinkingRoom = 16_384

// replyLimit is 0 for a model whose own limit is not known.
func (f family) replyLimit(request Request) int { return min(request.MaxTokens+thinkingRoom, f.output) }

// These are guesses for a model that is not known. A wrong one shows as CodeTooLong.
const (
	hostedWindow = 128_000
	localWindow  = 8192
)

var datedName = regexp.MustCompile(`-\d{4}-?\d\d-?\d\d$`)

// describe says what the name and the address tell of a model.
func (e endpoint) describe(name string) Info {
	f := familyOf(name)
	info := Info{Provider: e.provider, Name: name, Window: f.window, Vision: !f.blind, Thinking: f.thinks, Remote: remoteHost(e.address)}
	if price, listed := prices[datedName.ReplaceAllString(name, "")]; listed {
		info.Price = &price
	}
	// A server on this computer can only be passing a hosted model's prompts on.
	if info.Remote == "" && f.maker != "" {
		home, _ := url.Parse(services[f.maker].usualAddress) // It is a constant.
		info.Remote = home.Hostname()
	} else if info.Remote == "" && inOllamasCloud(name) {
		info.Remote = ollamaCloud
	}
	if info.Remote == "" {
		info.Window, info.Price = localWindow, &Price{}
	} else if info.Window == 0 {
		info.Window = hostedWindow
	}
	return info
}
