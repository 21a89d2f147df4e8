package llm

// Codes of the Problems that this package raises.
const (
	CodeNoModel     = "no_model"          // none is chosen, or the provider does not have it
	CodeUnreachable = "model_unreachable" // nothing answers at the address
	CodeKey         = "model_key"         // the key is missing or refused
	CodeBusy        = "model_busy"        // a rate limit or a used-up allowance
	CodeFailed      = "model_failed"      // the provider refused the request or broke
	CodeTooLong     = "model_too_long"    // the request does not fit the model's window
	CodeCutOff      = "model_cut_off"     // the reply ran out of room
	CodeBadReply    = "model_bad_reply"   // the reply holds no JSON object
)
