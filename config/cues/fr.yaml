# French. en.yaml says what each cue is for.
filler: bon alors donc maintenant aussi surtout
joint: mais et stp plaît
idiom: ne t'inquiète pas; pas de (souci|problème); ne (sais|comprends) pas
ban: >-
  ^(n'utilise|n'utilisez|n'ajoute|n'ajoutez|n'écris|évite|évitez); ^ne (touche|touchez|modifie|modifiez|pousse|change|fais|supprime|jamais); interdit; je ne veux pas; il ne faut (pas|jamais);
  ne (dois|devez) (pas|jamais)
standing: ^toujours; désormais; dorénavant; à partir de maintenant; (utilise|utilisez|lance|écris|réponds|fais) toujours; ^je préfère
rulebook: (règles|contraintes) ,
directive: ^(utilise|utilisez|garde|gardez|laisse|laissez)
norm: doit; doivent; devrait; il faut; assure-toi
wish: je (veux|voudrais|préfère); j'aimerais
passing: pour (l'instant|le moment); cette fois
hedge: peut-être
remember: ^(retiens|souviens-toi|rappelle-toi); n'oublie pas; c'est (très |)important
permission: vas-y; tu peux; vous pouvez
deed: pousser; déployer; publier; fusionner; supprimer
order: ^(pousse|poussez|déploie|déployez|publie|publiez|fusionne|committe); (fais|faites) (un|le) (push|commit|merge)
lift: (tu peux|vous pouvez) maintenant; maintenant tu peux; oublie (ce que j'ai dit|cette règle)
assent: ^(oui|ouais|d'accord); ^parfait ,
refusal: ^non; plutôt pas
dislike: je n'aime pas; trop
cancel: laisse tomber; ^annule
request: peux-tu; pourrais-tu; ^(corrige|ajoute|crée|fais|écris|vérifie|implémente)
nudge: ^(merci|bonjour|salut)
tried: (j'ai|on a|avons) (essayé|tenté|testé)
abandoned: écarté; écartée; abandonné; j'abandonne; ne (marchera|fonctionnera) pas; pas viable
failure: (marche|fonctionne) (toujours |)pas; pas (marché|fonctionné); échoué; échoue
undo: annulé; reviens en arrière
contrast: au lieu; plutôt que; , pas; et pas; et non
limit: ne (peut|supporte|permet) pas
cause: parce; car; puisque; à cause
effect: donc; c'est pourquoi; du coup
finding: le problème (est|était|vient); la cause; il s'avère
proposal: ^(je peux|je pourrais|on peut|on pourrait)
advice: je (recommande|suggère|propose)
choice: décidé; choisi; on part sur
negation: pas; jamais; sans
loose_end: pas encore; reste à; en suspens
deferral: plus tard; autre pr
next: prochaine étape; prochaines étapes; ^ensuite
done: c'est fait; corrigé; terminé
announcement: je vais; je vais (regarder|lire|vérifier|chercher|lancer|examiner)
offer: veux-tu; voulez-vous
condition: ^si (le|la|les|ça|cela|tu|vous|on|ce|c'est); ^s'il (y|faut); à moins que; au cas où
approach: approche; hypothèse; supposition; stratégie
pivot: autre (approche|façon|stratégie); à la place; remplacé
needless: pas (besoin|nécessaire|la peine); inutile
revival: ^(revenons|reviens) (à|au); après tout
surprise: en fait; en réalité; cependant; pourtant; ^mais
concession: (tu as|vous avez) (tout à fait |)raison; bien vu; ^(exactement|compris); désolé
drawback: ^(inconvénient|inconvénients|risque) ,; coûteux; plus lent
harm: casse; cassé; plante; perte de; fuite; trop lent
evidence: mesuré; vérifié; confirmé
errand: je vais (regarder|lire|vérifier|chercher|lancer|examiner)
statement: est; sont; était; ont; peut; faut; mais; quand; pas; c'est
