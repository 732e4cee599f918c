# Words that are no terms: they carry grammar or courtesy, not a subject.
stop:
  en: >-
    a about above actually after again against all almost already also although always am an and another any anything
    anyway are aren't as at be because been before being below between both but by can cannot cant could did didnt do does
    doesnt doing don done dont down during each either else enough etc even ever every everything few for from further get
    gets getting go goes going gonna got had has have having he her here hers hey hi him his hmm how however i if im in
    instead into is isnt it its itself just let lets like ll may maybe me might mine more most much must my myself nah
    neither never no none nope nor not nothing now of off oh ok okay on once only onto or other others otherwise our ours
    out over own per perhaps please pretty quite rather re really same shall she should since so some something sorry
    still such sure than thank thanks that thats the their them then there therefore these they this those though through
    thus to too under unless until up upon us ve very via vs was we well were what whatever when where whether which while
    who whom whose why will with within without wont would yeah yep yes yet you your yours yup hm um uh ugh btw e.g i.e
  es: >-
    al algo aquí como con cuando de del el ella en entonces era es esa ese eso esta este esto está están fue hay la las le
    lo los mi muy más nos nunca para pero por porque que qué se si siempre sin sobre su sus sí también tu un una uno ya yo
  pt: ao aos com da das dos ela ele em essa esse eu foi isso isto já mais mas na nas não ou pois sem sempre seu sua são também um uma você
  fr: >-
    au aux avec car ce ces cette dans des donc du elle est et il ils jamais je les mais ne nous oui parce pas pour qu qui
    sont sur toujours très une vous ça été être
  de: >-
    aber als auch auf aus bei bitte das dass dem den der die doch ein eine einen einer für habe haben hat ich immer ist ja
    kein keine mit nach nicht nie noch nur oder sich sie sind und von weil wenn wie wir wird zu zum zur
  ru: >-
    без бы был была было вот все всегда вы да для до его если есть же за из или как мне мы на не нет никогда но он она они
    от по пожалуйста потому при так там то только тут ты уже что чтобы это этот

# Terms of any session, tools' names among them. They count for less in comparing texts, and name no subject.
everyday:
  en: >-
    able add agent ahead allow answer appear apply approach ask available avoid back bad base bash begin best better big bit
    branch break bug build call case cause change check claude clean clear close code come command commit complete confirm
    consider contain continue correct correctly create current currently data default detail different direct directly
    directory easy edit empty end ensure entirely error exact exactly example exist expect explain fact fail failure false far
    feature file final find fine finish first fix folder follow found four full fully function give given glob good great
    grep half handle happen hard help high idea implement implementation important include info information input inside
    issue item keep key kind know large last late later latest least leave left less level line list little logic long look
    lot low made main make many match matter mean method minor miss mode move multiple name need new next nice normal note
    number old one open option order original output part pass path perfect place plan point possible pr previous probably
    problem project proper properly provide push put question quick read ready real reason remain remove replace repo
    request require rest result return review right run said say second see seem seen send separate set setup short show
    side similar simple single small solution specific start state stay step stop stuff success successfully suggest summary
    support switch system take task tell test thing think thought three time today todo tool top total touch tried true try
    turn two type understand update use used useful user using value verify version wait want way whole work write written
    accurate actual additional ah analysis appropriate basically believe careful certain clarify complex comprehensive context
    couple detailed excellent explore focus fundamental guess hope instinct interesting meant overall picture possibly precise
    progress realize related relevant sense situation sound straightforward thorough totally worth
    tomorrow understood week wrong wrote 0 1 2 3 4 5
  es: ahora archivo cambio código error favor funciona hacer prueba puede usa usar vamos voy
  pt: agora arquivo erro fazer pode teste vou
  fr: erreur faire fait fichier fonctionne maintenant peut utilise utiliser vais
  de: datei fehler funktioniert jetzt kann machen verwende verwenden werde
  ru: использовать используй код можно надо нужно ошибка работает сейчас сделать теперь тест файл
  zh: 我们 可以 这个 那个 需要 使用 文件 问题 现在 已经 没有 一个 不要 因为 所以 但是 如果 代码 测试 修改 一下 什么
  ja: ファイル テスト コード 問題 確認 修正 使用 必要
  ko: 합니다 습니다 입니다 하세요 주세요 파일 테스트 코드 문제 확인 수정 사용 에서 으로

# A sentence that opens with one of these leans on the one before it, and is kept with it.
leaning: >-
  it it's its that that's this these those they they're so which but however otherwise instead because hence therefore thus
  except unless both neither not only eso esto pero porque isso mas ça cela mais car das es aber weil это но поэтому потому
  但 因为 因為 所以 这 這 它 しかし それ これ ただし なぜなら でも 하지만 그래서 왜냐하면 그것 이것

# The files in cues/ whose languages are not written in the Latin alphabet.
other_scripts: [ru, zh, ja, ko]

# Words that a noun phrase follows. The subjects of a session are found behind them.
before_noun: >-
  the a an our my your its their each every any no of in on for with from by per into about
  el la los las un una del de o os um uma do da le les une des du der die das den dem ein eine einen

# Tools and conventions of which a project uses one. Naming another of its family touches a rule that names one.
rivals:
  - npm pnpm yarn bun
  - pip uv poetry pipenv conda pdm
  - jest vitest mocha
  - pytest unittest
  - eslint prettier biome
  - ruff black flake8
  - maven gradle
  - docker podman
  - postgres postgresql mysql mariadb sqlite mongodb
  - tabs spaces
  - english spanish french german portuguese russian chinese japanese korean

# Names of any project's furniture, which are no subject by themselves.
no_subject: >-
  api apis app apps cli css docs git github html http https json llm phase readme readme.md claude.md script scripts server
  url urls yaml page pages button model models session sessions config prompt prompts content section screen
  python javascript typescript layer message messages action actions severity gib mib wip claude workflow repo 页面 数据 内容

# A greeting to one of these names opens no pasted letter.
assistants: [claude]
