export namespace app {
	
	export interface TaskOptions {
	    saved: Record<string, string>;
	    defaults: Record<string, string>;
	}

}

export namespace llm {
	
	export interface Price {
	    input: number;
	    output: number;
	    cached: number;
	    cache_written: number;
	}
	export interface Info {
	    provider: string;
	    name: string;
	    window: number;
	    vision: boolean;
	    thinking: boolean;
	    size: number;
	    unusable: string;
	    remote: string;
	    price?: Price;
	}
	
	export interface Suggestion {
	    name: string;
	    size: number;
	    note: string;
	}

}

export namespace runner {
	
	export interface Answer {
	    choice: string;
	    text: string;
	}
	export interface Variable {
	    name: string;
	    label: string;
	    default: string;
	    secret: boolean;
	    site: string;
	    file: boolean;
	    one_time: boolean;
	    supplied: boolean;
	}
	export interface Step {
	    index: number;
	    action: string;
	    label: string;
	    status: string;
	    note: string;
	    thought: string;
	    address: string;
	    elapsed_ms: number;
	    problem?: Problem;
	    picture: number;
	    has_page_text: boolean;
	}
	export interface TypedPassword {
	    name: string;
	    label: string;
	    site: string;
	}
	export interface Question {
	    id: number;
	    kind: string;
	    text: string;
	    lasts: boolean;
	    site: string;
	    address: string;
	    element: string;
	    details: string[];
	    has_picture: boolean;
	}
	export interface PlanItem {
	    text: string;
	    status: string;
	}
	export interface Work {
	    plan: PlanItem[];
	    calls: number;
	    tokens: number;
	    cost?: number;
	    files: string[];
	    confirmation: string;
	}
	export interface Problem {
	    code: string;
	    what: string;
	    next: string;
	    details?: string;
	}
	export interface Run {
	    id: number;
	    kind: string;
	    title: string;
	    status: string;
	    automation_id: number;
	    model: string;
	    browser: string;
	    created_at: number;
	    started_at: number;
	    ended_at: number;
	    elapsed_ms: number;
	    answer: string;
	    problem?: Problem;
	    downloads: string[];
	    step_count: number;
	    picture: number;
	    can_save: boolean;
	    can_follow_up: boolean;
	    work: Work;
	    can_continue: boolean;
	    question?: Question;
	    listening: boolean;
	    paused: boolean;
	    pausing: boolean;
	    taken_over: boolean;
	    unlisted: string[];
	    passwords: TypedPassword[];
	    warning?: Problem;
	    steps: Step[];
	}
	export interface Automation {
	    id: number;
	    name: string;
	    created_at: number;
	    updated_at: number;
	    step_count: number;
	    last_run?: Run;
	    variables: Variable[];
	    steps: string[];
	}
	export interface BrowserUse {
	    browser?: string;
	    profile?: string;
	    tab?: string;
	}
	export interface Profile {
	    name: string;
	    folder: string;
	    state: string;
	}
	export interface Mine {
	    state: string;
	    name: string;
	    address: string;
	    problem?: Problem;
	}
	export interface Browsers {
	    browser: string;
	    profile: string;
	    in_use: string;
	    fixed: boolean;
	    problem?: Problem;
	    mine: Mine;
	    profiles: Profile[];
	}
	export interface Carried {
	    site: string;
	    cookies: number;
	    stored: number;
	    left_out: string;
	}
	export interface Check {
	    name: string;
	    status: string;
	    detail: string;
	    problem?: Problem;
	}
	export interface Grant {
	    site: string;
	    kind: string;
	    text: string;
	    granted_at: number;
	}
	export interface LocalModels {
	    state: string;
	    problem?: Problem;
	    host: string;
	    version: string;
	    models: llm.Info[];
	    suggested: llm.Suggestion[];
	}
	
	export interface ModelChoice {
	    provider: string;
	    name: string;
	    base_url: string;
	    api_key?: string;
	}
	export interface OpenTab {
	    id: string;
	    title: string;
	    address: string;
	}
	
	
	
	export interface Pull {
	    id: number;
	    name: string;
	    status: string;
	    stage: string;
	    completed: number;
	    total: number;
	    problem?: Problem;
	}
	
	
	export interface Secret {
	    name: string;
	    site: string;
	    label: string;
	    totp: boolean;
	    kept_at: number;
	}
	export interface SecretRequest {
	    name: string;
	    site: string;
	    value: string;
	    totp: boolean;
	    replace: boolean;
	}
	export interface Settings {
	    model: ModelChoice;
	    browser: string;
	    profile: string;
	    browser_path: string;
	    key_kept: string;
	    data_dir: string;
	}
	export interface Sites {
	    allow: string[];
	    block: string[];
	    allow_instead: string[];
	    block_too: string[];
	    grants: Grant[];
	}
	
	export interface Trial {
	    model: string;
	    run_id: number;
	    tried_at: number;
	    verdict: string;
	    summary: string;
	    replies: number;
	    reply_ms: number;
	    elapsed_ms: number;
	}
	
	
	export interface VaultState {
	    status: string;
	    source: string;
	    problem?: Problem;
	}

}

