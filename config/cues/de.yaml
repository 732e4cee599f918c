# German. en.yaml says what each cue is for.
filler: jetzt dann auch
joint: aber und bitte
idiom: weiß nicht; kein problem; keine (ahnung|sorge|eile|panik|ursache|änderung|besserung); nie (gesehen|gehört)
ban: >-
  ^(nie|vermeide); niemals; auf keinen fall; verboten; (darfst|darf|dürfen) (nicht|nie); finger weg; bitte nicht;
  nicht (anfassen|ändern|pushen|committen|löschen|verwenden|benutzen|anrühren); (will|möchte) (nicht|keine);
  (verwende|benutze|nutze|ändere|pushe|lösche|fass) (nie|nicht|kein|keine); (nicht|nie) an ,
standing: ^immer; ab (jetzt|sofort); von nun an; in zukunft; (verwende|benutze|nutze|schreibe|antworte|führe|bitte) immer
rulebook: (regeln|vorgaben) ,
directive: ^(verwende|benutze|nutze|nimm|behalte|lass)
untouched: in ruhe; unverändert
norm: muss; müssen; soll; sollen; sollte; stell sicher
wish: ich (will|möchte|brauche|bevorzuge); hätte gern
passing: vorerst; erstmal; diesmal; fürs erste
hedge: vielleicht; eventuell; vermutlich
emphasis: wichtig; unbedingt; achtung
remember: (merk|merke) dir; denk (daran|dran); vergiss nicht; ist (sehr |)wichtig; ^wichtig ,
permission: du (darfst|kannst); nur zu
deed: pushen; committen; deployen; mergen; veröffentlichen; löschen
order: ^(pushe|committe|deploye|veröffentliche); ^(bitte |)(pushen|committen|deployen|mergen) ,
lift: (darfst|kannst) (du |)jetzt; gilt nicht mehr; vergiss (die regel|was ich)
assent: ^(ja|genau|einverstanden); ^passt ,
refusal: ^(nein|nee); lieber nicht
dislike: gefällt mir nicht; zu (kompliziert|langsam)
cancel: vergiss (es|das); ^abbrechen
request: kannst du; könntest du; ^(behebe|füge|erstelle|mach|schreibe|prüfe|implementiere)
nudge: ^(weiter|danke|hallo)
tried: versucht; probiert; ausprobiert
abandoned: verworfen; ausgeschlossen; sackgasse; nicht funktionieren; scheidet aus; nicht in frage
failure: nichts (gebracht|geändert); (funktioniert|klappt|geht|funktionierte) (immer noch |)nicht; nicht (funktioniert|geklappt|geholfen); fehlgeschlagen; gescheitert; scheitert
undo: rückgängig; zurückgesetzt
contrast: statt; anstatt; stattdessen; , nicht
limit: kann nicht; nicht (möglich|unterstützt)
cause: weil; denn; wegen; , da
effect: deshalb; daher; sodass
finding: das problem (ist|war); ursache; liegt (an|daran)
proposal: ^(ich|wir) (kann|könnte|können|könnten)
advice: ich (empfehle|schlage)
choice: entschieden; wir (nehmen|verwenden)
negation: nicht; nie; kein; keine; ohne
loose_end: noch (nicht|offen); fehlt noch; steht noch aus
deferral: später; eigenen pr; verschoben
next: (nächster|nächste) (schritt|schritte); als nächstes
done: ^(fertig|erledigt); behoben
announcement: ich (werde|schaue|prüfe); lass mich
offer: soll ich; möchtest du
condition: ^wenn; ^sofern; ^falls (du|sie|das|es|der|die|nicht|ja)
approach: ansatz; hypothese; annahme; vermutung; strategie
pivot: (anderer|anderen|neuer|neuen|einfacherer|einfacheren) (ansatz|weg); ersetzt; umgestellt
needless: nicht (nötig|notwendig|erforderlich); unnötig; überflüssig
revival: doch wieder
surprise: tatsächlich; allerdings; jedoch; ^aber
concession: (du hast|sie haben) (völlig |absolut |)recht; guter (punkt|hinweis); ^(stimmt|verstanden); entschuldigung
drawback: ^(nachteil|nachteile|risiko) ,; teuer; langsamer; fehleranfällig
harm: kaputt; stürzt; absturz; datenverlust; verloren; fehlt; fehlen; zu langsam
evidence: gemessen; geprüft; bestätigt; verifiziert
errand: ich (schaue|prüfe)
statement: ist; sind; wird; werden; kann; muss; nicht; weil; aber; wenn
