package agent

import (
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/actions"
	"errand/core/llm"
	"errand/core/replay"
	"errand/core/script"
)

// Vision says when a model that can see is sent a picture of the page.
type Vision string

// The choices of Vision.
const (
	VisionAlways Vision = "true"
	VisionNever  Vision = "false"
	// VisionAuto offers the screenshot action, and sends a picture only after it.
	VisionAuto Vision = "auto"
)

// Options tune an Agent. Start from DefaultOptions. docs/agent.md gives each one's name on the command line.
type Options struct {
	// TaskID names the run, and is a new UUID when empty.
	TaskID string
	// State resumes earlier work. The task is then a follow-up, or empty to go on with the same one.
	State *State

	// ExtractionModel reads long texts, JudgeModel checks the result, and CompactionModel sums up old steps. When
	// nil, the last is ExtractionModel and the others are the agent's own.
	ExtractionModel, JudgeModel, CompactionModel llm.Model
	// FallbackModel takes over for good when the agent's own is refused, rationed, broken or cut off.
	FallbackModel llm.Model
	// LLMTimeout bounds one reply. 0 chooses by where the model runs.
	LLMTimeout time.Duration
	// StepTimeout bounds looking, asking and acting together. 0 is 90 seconds more than the reply's limit.
	StepTimeout time.Duration

	// MaxSteps is how many steps one Run may take. In the last, the model can only finish.
	MaxSteps int
	// MaxActionsPerStep is how many actions of one reply are done; the rest are dropped.
	MaxActionsPerStep int
	// MaxFailures is how many steps in a row may achieve nothing.
	MaxFailures int
	// FinalResponseAfterFailure lets the model say how far it got once MaxFailures is reached.
	FinalResponseAfterFailure bool
	// MaxCost is how many US dollars the agent may spend. MaxTokens limits a remote model whose price is not known.
	MaxCost   float64
	MaxTokens int
	// Price, if set, stands for every remote model whose own is not known.
	Price *llm.Price
	// CalculateCost puts the cost in Usage. The limit holds either way.
	CalculateCost bool

	UseVision Vision
	// VisionDetail is auto, low or high.
	VisionDetail string
	// ScreenshotSize is the width and height that the model's pictures are scaled to. Zero leaves them as they are.
	ScreenshotSize [2]int
	// SampleImages are shown to the model with its instructions.
	SampleImages []llm.Part

	// UseThinking asks the model to reason before it acts.
	UseThinking bool
	// FlashMode asks only for memory and actions, with short instructions and no plan.
	FlashMode bool
	// ExtendSystemMessage is added to the instructions; OverrideSystemMessage replaces their rules.
	ExtendSystemMessage, OverrideSystemMessage string
	// IncludeToolCallExamples adds worked examples to the instructions.
	IncludeToolCallExamples bool
	// IncludeRecentEvents tells the model what the browser did since its last look.
	IncludeRecentEvents bool
	// IncludeAttributes are shown for each control, besides its kind, name, value and state.
	IncludeAttributes []string
	// MaxClickableElementsLength caps the page description, in characters.
	MaxClickableElementsLength int
	// MaxHistoryItems is how many earlier steps are shown: the first and the newest. 0 is as many as fit.
	MaxHistoryItems int
	Compaction      Compaction

	EnablePlanning bool
	// ReplanOnStall is how many failures in a row, and ExplorationLimit how many steps without a plan, bring a
	// reminder to plan. 0 is never.
	ReplanOnStall, ExplorationLimit int
	// LoopDetection warns a model that repeats itself within its last LoopWindow actions.
	LoopDetection bool
	LoopWindow    int

	// UseJudge has the result checked, against GroundTruth if there is one.
	UseJudge    bool
	GroundTruth string
	// OutputSchema makes the answer JSON that fits it. ExtractionSchema is extract's default, and when nil is OutputSchema.
	OutputSchema, ExtractionSchema *jsonschema.Schema

	// DirectlyOpenURL opens the task's address, if it has exactly one, without asking the model.
	DirectlyOpenURL bool
	// Initial is replayed, whole, before the model is asked, with Values for its variables.
	Initial *script.Automation
	Values  map[string]string
	// SensitiveData holds secrets by site, then by name. Those under "" belong to the sites that the task names.
	SensitiveData map[string]map[string]string

	// Workspace is the folder of the files that the model writes. When empty it is a temporary one.
	Workspace string
	// AvailableFiles may be read and uploaded.
	AvailableFiles []string
	// DisplayFiles appends to the answer the files that the model names in done.
	DisplayFiles bool
	// AllowScripts offers evaluate. Each script is still shown for approval.
	AllowScripts bool
	// Tools are further actions, and ExcludeActions names those of Errand's own to leave out.
	Tools          []Tool
	ExcludeActions []string

	// SaveConversationPath is a folder for each step's prompt and reply, written in SaveConversationEncoding.
	SaveConversationPath, SaveConversationEncoding string
	// DemoMode shows the step under way in a corner of the page.
	DemoMode bool

	// The callbacks are called on the goroutine of Run or Step.

	// OnStep hears of each action twice: as "running", then with its outcome.
	OnStep func(StepReport)
	// OnNewStep hears of each reply before its actions are done.
	OnNewStep func(page *actions.Observation, output Output, step int)
	// OnDone hears that the model has finished, after the judge has spoken.
	OnDone func(*History)
	// ShouldStop and ShouldInterrupt are asked around each reply and before each action. The first ends the run as
	// Stop does. The second drops the step with ErrInterrupted, after which Run or Step may be called again.
	ShouldStop, ShouldInterrupt func() bool
	// Person may pause the run or take it over, and the model may call them. When nil, nobody comes.
	Person replay.Person
}

// Compaction says when old steps are replaced by a summary: once both EverySteps have passed and they have
// reached TriggerChars.
type Compaction struct {
	Enabled                  bool
	EverySteps, TriggerChars int
	// TriggerTokens, times CharsPerToken, stands for TriggerChars when it is set.
	TriggerTokens, CharsPerToken int
	SummaryMaxChars              int
	// KeepLast is how many of the newest steps stay as they are, besides the first.
	KeepLast int
	// IncludeReadState also sums up what the last step read.
	IncludeReadState bool
}

// DefaultOptions returns the options of an agent that sets none.
func DefaultOptions() Options {
	return Options{
		MaxSteps: 100, MaxActionsPerStep: 5, MaxFailures: 5, FinalResponseAfterFailure: true, MaxCost: 5, MaxTokens: 2_000_000,
		UseVision: VisionAlways, VisionDetail: "auto", UseThinking: true, MaxClickableElementsLength: 40000,
		Compaction:     Compaction{Enabled: true, EverySteps: 25, TriggerChars: 40000, CharsPerToken: 4, SummaryMaxChars: 6000, KeepLast: 6},
		EnablePlanning: true, ReplanOnStall: 3, ExplorationLimit: 5, LoopDetection: true, LoopWindow: 20,
		UseJudge: true, DirectlyOpenURL: true, DisplayFiles: true, SaveConversationEncoding: "utf-8",
	}
}
