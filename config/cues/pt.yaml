# Portuguese. en.yaml says what each cue is for.
filler: então agora também
joint: mas
idiom: não (sei|entendi|se preocupe)
ban: >-
  ^evite; ^não (use|uses|mexa|toque|faça|altere|mude|apague|adicione|edite|rode|crie|modifique|remova);
  ^não (usar|mexer|fazer|alterar); não quero; proibido
standing: ^sempre; a partir de agora; (daqui|de agora) (para|pra|em) (frente|diante); (use|rode|escreva|responda) sempre; ^prefiro
rulebook: (regras|restrições) ,
directive: ^(utilize|mantenha|deixe)
norm: deve; devem; deveria; tem que; precisa; garanta
wish: quero; gostaria; preciso; prefiro
passing: por enquanto; desta vez; dessa vez
hedge: talvez
remember: ^(lembre|lembre-se|lembra); não (se |)esqueça; é (muito |)importante
permission: ^pode; pode (fazer|dar); você pode; fique à vontade
deed: publicar; implantar; apagar
order: (faz|faça|dá|dê) (o |um |)(push|commit|merge|deploy); ^(publica|publique|implante|commita)
lift: agora (você |)pode; já pode; esqueça (o que eu disse|essa regra)
assent: ^sim; ^(beleza|isso|certo) ,
refusal: ^não ,; melhor não
dislike: não (gosto|gostei)
cancel: deixa (pra|para) lá; ^esquece
request: poderia; ^(corrija|adicione|crie|faça|escreva|revise|implemente)
nudge: ^(continua|obrigado|obrigada|olá|oi)
tried: tentei; tentamos
abandoned: descartei; desisti; não (vai funcionar|é viável)
failure: não (funciona|funcionou|deu certo|resolveu); falhou; continua (falhando|quebrado)
undo: reverta; reverti; desfaça
contrast: em vez de; ao invés de; , não
limit: não (pode|suporta|permite|é possível)
cause: pois; já que; devido; por causa
effect: por isso; portanto
finding: o problema (é|era); a causa; descobri
proposal: ^(posso|podemos|poderia|poderíamos)
advice: recomendo; sugiro; proponho
choice: vamos usar; optei; escolhi
negation: não; sem
loose_end: pendente; ainda não
deferral: (para|pra) depois; mais tarde; outro pr
next: próximo passo; próximos passos
done: ^(pronto|feito); corrigido
announcement: ^vou
offer: quer que
condition: ^se (não|isso|você|quiser|o|houver); a menos que; ^caso (contrário|você|isso|não)
approach: abordagem; hipótese; suposição; estratégia
pivot: outra (abordagem|forma|estratégia); (mudei|mudar|trocar|troquei) (para|por); substituí
needless: não (precisa|é necessário|é preciso); desnecessário; desnecessária
revival: ^(volte|volta|vamos voltar) a usar
surprise: na verdade; no entanto; porém; ^mas
concession: tem (toda a |)razão; você está (certo|certa); bom ponto; ^(exato|entendi); (desculpe|desculpa)
drawback: ^(desvantagem|desvantagens|risco) ,; custoso; mais lento
harm: quebra; quebrou; falha; falham; trava; travou; perda de; lento demais
evidence: verifiquei; confirmei; medi
errand: vou (ver|ler|verificar|conferir|procurar|rodar|olhar)
statement: é; são; estão; foi; tem; pode; mas; quando; não
