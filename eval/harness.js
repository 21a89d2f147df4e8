// Added to each task's page. It starts one seeded episode, and tells the server its task and its reward.
addEventListener('load', () => setTimeout(() => {
  // Synchronous, so that the server has heard of a reward before the action that earned it returns.
  const tell = (path, what) => {
    const request = new XMLHttpRequest();
    request.open('POST', path, false);
    request.send(JSON.stringify(what));
  };
  const style = document.createElement('style');
  style.textContent = '#reward-display, #click-canvas, #sync-task-cover { display: none !important }';
  document.head.append(style);

  const endEpisode = core.endEpisode;
  core.endEpisode = (...how) => {
    endEpisode(...how);
    if (WOB_DONE_GLOBAL) tell('/reward', WOB_RAW_REWARD_GLOBAL);
  };
  core.EPISODE_MAX_TIME = 24 * 60 * 60 * 1000;
  Math.seedrandom(SEED);
  core.startEpisodeReal();
  const task = core.getUtterance();
  tell('/task', task.utterance ?? task);
}));
