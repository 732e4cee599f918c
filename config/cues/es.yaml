# Spanish. en.yaml says what each cue is for.
filler: vale bueno ahora también entonces oye
joint: pero favor
idiom: no (sé|entiendo|te preocupes|pasa nada|hay problema); nunca (lo |la |)(he|había|hemos|vi)
ban: >-
  ^nunca; ^jamás; ^evita; no (uses|toques|hagas|modifiques|cambies|borres|subas|añadas|agregues|edites|ejecutes|crees|elimines|pongas);
  ^no (usar|tocar|hacer|modificar|cambiar); no (quiero|debes|debemos); prohibido
standing: ^siempre; (a partir de|desde) ahora; de ahora en adelante; (usa|ejecuta|escribe|responde) siempre; pregúntame antes; ^prefiero
rulebook: (reglas|restricciones) ,
directive: ^(usa|utiliza|mantén|deja|usemos)
norm: debe; deben; debería; tiene que; tienen que; hay que; asegúrate
wish: quiero; me gustaría; necesito; prefiero
passing: por ahora; de momento; esta vez; todavía
hedge: quizá; quizás; tal vez; a lo mejor
emphasis: importante; crítico; ojo
remember: ^recuerda; no olvides; ten en cuenta; es (muy |)importante
permission: ^adelante; puedes; tienes permiso
deed: desplegar; despliegue; publicar; fusionar; borrar
order: (haz|hazle|haga) (un |el |)(push|commit|merge|deploy); ^(despliega|publica|fusiona|pushea|commitea|despliégalo|súbelo)
lift: ya puedes; ahora (sí |)puedes; olvida (lo que dije|esa regla); ya no aplica
assent: ^sí; ^(vale|claro|dale|perfecto) ,; de acuerdo
refusal: mejor no; ^así no; ^eso no
dislike: no me (gusta|convence); demasiado
cancel: olvídalo; déjalo
request: por favor; podrías; ^(arregla|añade|agrega|crea|haz|escribe|revisa|cambia|implementa|corrige)
nudge: ^(continúa|sigue|gracias|hola)
tried: probé; intenté; probamos; intentamos; (he|hemos) (probado|intentado)
abandoned: descartado; descartada; descartamos; descarté; descarto; no (funcionará|va a funcionar|es viable|sirve)
failure: no (funciona|funcionó|sirvió|ha funcionado); falló; sigue (fallando|sin)
undo: revierte; revertí; revertir; deshaz
mistake: me equivoqué; incorrecto
contrast: en (vez|lugar) de
limit: no (puede|se puede|soporta|admite|permite)
cause: porque; ya que; debido a; puesto que
effect: así que; por (eso|lo tanto)
finding: el problema (es|era); la causa; resulta que
proposal: ^(podría|podríamos|puedo|podemos)
advice: recomiendo; sugiero; propongo
choice: decidimos; decidí; usaremos; elegimos; optamos
negation: nunca; sin
loose_end: pendiente; (todavía|aún) no; falta; faltan
deferral: más (tarde|adelante); para (después|luego); otro pr
next: (siguiente|próximo) paso; próximos pasos
done: ^(listo|hecho); corregido; arreglado; implementado
announcement: voy a; déjame; (voy a|déjame) (revisar|ver|leer|comprobar|verificar|buscar|ejecutar)
offer: quieres que
condition: ^si (no|el|la|lo|eso|esto|quieres|prefieres|se|es|hay); en caso de; a menos que
approach: enfoque; hipótesis; suposición; alternativa; estrategia
pivot: otro enfoque; otra (forma|manera|estrategia); en su lugar; (cambié|cambiamos|cambiar) a; reemplacé
needless: no hace falta; no es necesario; innecesario; innecesaria
revival: ^(volvamos|vuelve) a usar; después de todo
surprise: en realidad; sin embargo; ^pero; ^espera ,
concession: (tienes|tiene) (toda la |)razón; buen punto; ^(exacto|entendido); (perdón|disculpa|lo siento)
drawback: ^(contras|desventaja|desventajas|riesgo) ,; frágil; costoso; más lento
harm: rompe; rompió; falla; fallan; se (cuelga|pierde|pierden); pérdida de; demasiado lento
evidence: medí; verifiqué; comprobé; confirmado; verificado; comprobado
errand: (voy a|déjame) (revisar|ver|leer|comprobar|verificar|buscar|ejecutar)
statement: es; son; está; están; fue; era; tiene; hay; puede; porque; pero; cuando
