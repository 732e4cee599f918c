# Korean. en.yaml says what each cue is for.
idiom: 걱정하지 마; 지 마자; 하지만
ban: 지 (마|말아|말고|말 것); 금지; 면 안 (돼|됩|된); 절대
standing: 항상; 앞으로는; 반드시; 이제부터; 매번
rulebook: (규칙|제약),
directive: (를|을) (사용해|사용하세요|써)
untouched: 그대로
norm: 야 (해|합니다|한다|돼)
wish: 고 싶; 면 좋겠
passing: 일단; 이번만; 당분간; 지금은
hedge: 아마; 것 같
emphasis: 중요
remember: 기억해; 잊지 마; 명심; 중요(해|합니다)
permission: 도 (돼|됩니다|좋아|괜찮)
deed: 푸시; 배포; 머지; 삭제
order: (푸시|커밋|배포|머지)(해 ,|해줘|해 줘|해 주세요|해주세요|하세요)
lift: 이제 (괜찮|해도); 규칙은 취소
assent: ^(네|응|예|좋아|좋아요|그래),
refusal: ^(아니|아뇨)
dislike: 마음에 안; 별로
cancel: ^됐어; 취소해
request: 주세요; 줘
nudge: ^(계속|고마워|감사합니다|안녕)
tried: 시도(했|해 봤); 해 봤; 해 보았
abandoned: 포기; 배제; 불가능; 폐기
failure: 실패했; (작동|동작)하지 않; 안 (됐|되네|돼요); 효과가 없
undo: 되돌; 롤백
mistake: 잘못
contrast: 대신; 말고; 아니라
limit: 수 없; 지원하지 않
cause: 때문; 왜냐하면; 으므로; (해|어|아|라)서
effect: 그래서; 따라서
finding: 원인; 문제는
proposal: 수 있습니다
advice: 추천; 제안
choice: 기로 (했|결정); 결정했
negation: 않; 없; 못
loose_end: 아직; 남아 있
deferral: 나중에; 추후; 별도 pr
next: 다음 단계; 다음으로
done: (완료|수정|구현|추가)(했|됐|되었)
announcement: 겠습니다
offer: 까요
condition: ^(만약|만일)
approach: 접근 (방식|방법); 접근법; 가설; 방안
pivot: 다른 (방법|방식|접근); 로 (교체|전환)
needless: 필요 없; 필요가 없; 불필요
revival: 로 되돌아가
surprise: 사실은; 실제로는; ^(그러나|그런데|다만)
concession: 말씀이 맞; ^맞습니다; 죄송; 좋은 지적
drawback: 단점; 위험; 느려
harm: 크래시; 데드락; 누수; 깨집; 깨져; 타임아웃; 유실
evidence: (측정|확인|검증)했
errand: (확인|살펴보|읽어보|확인해 보|확인해보)(하|)겠습니다
statement: 니다; 어요; 해요; 있; 없; 않
