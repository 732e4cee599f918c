# Which rules are meant for all work in a project. In doubt a rule stays with its task, so these lists only have to be
# sure, not complete. Entries are lower-case regular expressions, for whole words where a script has spaces.

# The rule says that it is for the project, or from now on. That holds even inside a long brief.
declared: ['(?:in|for|on) (?:this|our) (?:whole |entire )?(?:repo|repository|project|codebase)',
           'from (?:now|here) on', going forward, '(?:our|the|my) (?:convention|policy|rule) is', 'as a (?:general )?rule',
           'en (?:este|el) (?:repo|repositorio|proyecto)', 'a partir de (?:ahora|agora)', de ahora en adelante,
           '(?:neste|nesse) (?:repo|repositório|projeto)', 'daqui (?:para|pra|em) (?:frente|diante)',
           'dans ce (?:dépôt|repo|projet)', désormais, dorénavant, à partir de maintenant,
           'in diesem (?:repo|repository|projekt)', 'ab (?:jetzt|sofort)', von nun an, in zukunft,
           'в этом (?:проекте|репозитории)', отныне, впредь,
           '(?:这个|這個|本)(?:项目|項目|專案|仓库)', '以后|以後|今后|今後|从现在|從現在', 'この(?:プロジェクト|リポジトリ)', これからは,
           '이 (?:프로젝트|저장소)\w*', '앞으로\w*', 이제부터]

# The rule is an order for every time.
lasting: ['(?:^|[,;:—-] ?|(?:please|so|also|oh|btw|you|we|i|you must|you should|we must) )(?:never|always)',
          '(?:and|but) never', '^(?:and|but) always',
          '(?:not|n.t) ever', under no circumstances, '(?:whenever|every time|each time) you',
          nunca, jamás, siempre, sempre, jamais, toujours, nie, niemals, immer, никогда, всегда,
          '永远|永遠|始终|始終|一律|每次都要', '常に|毎回|絶対に', '항상|매번|절대\w*']

# The words tie it to a time or a piece of work. In an earlier sentence of the same prompt, only `task` does.
task: ['(?:for|in|on|during|with) (?:this|the current|the rest of (?:this|the)) (?:task|job|ticket|issue|pr|pull request|branch|session|chat|conversation|change|fix|bug|feature|refactor\w*|migration|experiment|run|review|test|one|step|phase|sprint|release)',
       '(?:para|en|nesta|nessa) (?:esta )?(?:tarea|tarefa|sesión|sessão|rama)', 'pour cette tâche', 'für diese aufgabe',
       'для этой задачи', '(?:这个|這個|本次)(?:任务|任務)', 'このタスク', '이 작업\w*']
pointing: ['^(?:never|always) \w+ (?:it|them)', 'this (?!repo|project|codebase)\w+', these, those, here, above, below, 'step \d']
timed: ['for the (?:next|rest)', '(?:before|after|by) (?:mon|tues|wednes|thurs|fri|satur|sun)day',
          today, tonight, tomorrow, 'this (?:week|morning|afternoon|evening)', until, till, while, meanwhile, currently, at the moment,
          hoy, hoje, "aujourd.hui", heute, сегодня, hasta, até, "jusqu.\\w+", bis, mientras, enquanto, solange,
          '今天|今晚|本周|直到', '今日|今週|まで', '오늘\w*|이번\w*|\w*까지']
